"""Everything that search reads, by the file or table that it comes from."""

from vita_pipeline.home import Home
from vita_pipeline.recall.search.model import Shelf


def list_shelves(home: Home) -> dict[str, Shelf]:
    """It reads none of them, so it is quick."""
    from vita_pipeline.recall.search.shelves import notes, pages, reports

    listed = (*notes.shelves(home), *reports.shelves(home), *pages.shelves(home))
    return {shelf.key: shelf for shelf in listed}
