HEIGHT = 150


def set_charts(sheets, block, first):
    pass
