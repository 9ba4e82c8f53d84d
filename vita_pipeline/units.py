"""The factors between everyday units. Lab units are the marker catalogue's."""

KG_PER_LB = 0.45359237
GRAMS_PER_LB = 453.59237
CM_PER_INCH = 2.54
METRES_PER_MILE = 1609.344
KJ_PER_KCAL = 4.184
GLUCOSE_MG_DL_PER_MMOL_L = 18.016
