import json
import subprocess
import sys

import pytest


@pytest.mark.slow
def test_the_labelled_corpus_scores_as_the_docs_say(corpus):
    groups = ["--group=labs", "--group=labs-reconstructed", "--group=other"]
    command = [sys.executable, "-m", "vita_pipeline", "extract", "--json"]
    scorer = [sys.executable, corpus / "score.py", "--json", *groups, "--", *command]
    scores = json.loads(subprocess.run(scorer, capture_output=True, check=True).stdout)
    for name in ("labs", "labs-reconstructed"):
        group = scores["groups"][name]
        assert group["f1"] >= 0.98
        assert (group["silent"], group["date"], group["type"]) == (0, 1, 1)
    assert (scores["groups"]["other"]["precision"], scores["groups"]["other"]["type"]) == (None, 1)
    assert scores["identity"]["merged"] == {}
