"""nights."""

from fastapi import APIRouter

router = APIRouter()
