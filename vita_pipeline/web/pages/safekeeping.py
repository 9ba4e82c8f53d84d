"""The last backup, a new one as a download, and how many items the vault holds."""

from itertools import chain
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response, StreamingResponse

from vita_pipeline.home import VitaError
from vita_pipeline.home.errors import explain
from vita_pipeline.safekeeping.backing_up import stream_backup, usual_folder, usual_name
from vita_pipeline.safekeeping.last import last_backup
from vita_pipeline.safekeeping.vault import count_items
from vita_pipeline.safekeeping.wording import size_in_words
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/safekeeping")

_OLD_DAYS = 30  # our choice


@router.get("")
def page(visit: Visit) -> Response:
    if visit.is_guest:
        raise HTTPException(403, "A guest has no backups and no vault.")
    last = last_backup(visit.home)
    made = visit.settings.local(last.made_at) if last else None
    return visit.page(
        "safekeeping/safekeeping.html",
        last=last,
        made=made,
        size=size_in_words(last.size) if last else "",
        is_old=bool(made and (visit.today - made.date()).days > _OLD_DAYS),
        is_gone=bool(last and last.path and not _is_there(Path(last.path))),
        folder=usual_folder(visit.home),
        items=count_items(visit.home),
    )


@router.post("/download")
def download(visit: Visit) -> Response:
    blocks = stream_backup(visit.home)
    try:
        first = next(blocks)  # now, while a refusal can still be a page
    except OSError as error:
        raise VitaError(f"No backup was made. {explain(error)}") from error
    headers = {
        "Content-Disposition": f'attachment; filename="{usual_name(visit.home)}"',
        "Cache-Control": "no-store",
    }
    return StreamingResponse(chain([first], blocks), media_type="application/gzip", headers=headers)


def _is_there(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
