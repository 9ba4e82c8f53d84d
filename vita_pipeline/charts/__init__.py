"""Charts as shapes on a plane, which the web app and the PDF both draw."""
