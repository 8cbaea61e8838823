from django.urls import path
from rest_framework.routers import SimpleRouter

from tewa.evaluations.api import downloads, evaluations, notes, questions
from tewa.evaluations.comparison import api as comparison

_router = SimpleRouter(use_regex_path=False)
_router.register("evaluations", evaluations.Evaluations, "evaluation")

_OF_ONE = {
    "ranking": questions.Ranking,
    "picture": questions.AirPicture,
    "curve": questions.ThreatCurve,
    "path": questions.FlightPath,
    "explanation": questions.Explain,
    "change": questions.WhatChanged,
    "what-if": questions.WhatIf,
    "events": questions.Events,
    "notes": notes.Notes,
    "export/ranking": downloads.RankingFile,
    "export/scores": downloads.ScoresFile,
    "sheets": downloads.Sheets,
    "report": downloads.Report,
}

urlpatterns = [
    *_router.urls,
    *comparison.urlpatterns,
    *(
        path(
            f"evaluations/<int:pk>/{end}/",
            view.as_view(),
            name=f"evaluation-{end.replace('/', '-')}",
        )
        for end, view in _OF_ONE.items()
    ),
    path("evaluations/<int:pk>/notes/<int:note>/", notes.OneNote.as_view(), name="evaluation-note"),
    path(
        "evaluations/<int:pk>/sheets/<int:job>/", downloads.Sheet.as_view(), name="evaluation-sheet"
    ),
]
