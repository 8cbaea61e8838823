from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from tewa.accounts.roles import Right, user_of
from tewa.audit.services import record
from tewa.site.requests import validated
from tewa.site.responses import FILE
from tewa.studies import services
from tewa.studies.api import serializers as forms
from tewa.studies.api.serializers import StudySerializer
from tewa.studies.models import Revision, Study
from tewa.studies.results import result_of, revision_of


class Studies(ReadOnlyModelViewSet[Study]):
    """Rule-learning studies and Doddington profiles. Lists leave out the archived unless asked."""

    serializer_class = StudySerializer
    filterset_fields = ["kind", "archived"]
    lookup_value_regex = r"\d{1,18}"

    def get_queryset(self) -> QuerySet[Study]:
        studies = Study.objects.select_related("owner", "current", "latest__job")
        hiding = self.action == "list" and "archived" not in self.request.query_params
        return studies.filter(archived=False) if hiding else studies

    def _revision(self, given: dict[str, Any], kind: str | None = None) -> Revision:
        return revision_of(self.get_object(), given.pop("revision", None), kind)

    @extend_schema(request=forms.NewStudy, responses={201: StudySerializer})
    def create(self, request: Request) -> Response:
        """A rule study with no label waits as needs_input, with its table's columns described."""
        study = services.create(
            user_of(request, Right.ANALYSE), **validated(forms.NewStudy, request.data)
        )
        return Response(StudySerializer(study).data, 201)

    def destroy(self, request: Request, pk: str) -> Response:
        """Purges the study and its files for good."""
        services.purge(user_of(request, Right.PURGE), self.get_object())
        return Response(status=204)

    @extend_schema(request=forms.StudyArchiving)
    @action(detail=True, methods=["post"])
    def archive(self, request: Request, pk: str) -> Response:
        user, study = user_of(request, Right.ANALYSE), self.get_object()
        services.archive(user, study, **validated(forms.StudyArchiving, request.data))
        return Response(StudySerializer(study).data)

    @extend_schema(responses=forms.StudyRevisionSerializer(many=True), filters=False)
    @action(detail=True)
    def revisions(self, request: Request, pk: str) -> Response:
        done: Any = self.get_object().revisions.exclude(number=None).select_related("job")
        page: Any = self.paginate_queryset(done)
        return self.get_paginated_response(forms.StudyRevisionSerializer(page, many=True).data)

    @extend_schema(request=forms.StudyChange, responses={202: StudySerializer})
    @revisions.mapping.post
    def revise(self, request: Request, pk: str) -> Response:
        """Analyses again: with added rows, other settings, or answers to the job's question."""
        user, study = user_of(request, Right.ANALYSE), self.get_object()
        services.revise(user, study, **validated(forms.StudyChange, request.data))
        return Response(StudySerializer(study).data, 202)

    @extend_schema(parameters=[forms.OfRevision], responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def result(self, request: Request, pk: str) -> Response:
        """All that the result page shows."""
        return Response(
            result_of(self._revision(validated(forms.OfRevision, request.query_params)))
        )

    @extend_schema(parameters=[forms.ExportQuery], responses=FILE)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> FileResponse:
        """A rule list as a knowledge base in JSON, or a profile's subjects as a table."""
        from tewa.studies.tables import download, subjects

        query = validated(forms.ExportQuery, request.query_params)
        revision = self._revision(query)
        study = revision.study
        if study.kind == Study.Kind.RULES:
            response = download(result_of(revision)["document"], study.name, "json")
        else:
            response = download(subjects(revision), study.name, query["format"])
        record(user_of(request), "study.export", study, after={"revision": revision.number})
        return response

    @extend_schema(request=forms.NewPrediction, responses={201: forms.PredictionSerializer})
    @action(detail=True, methods=["post"])
    def predict(self, request: Request, pk: str) -> Response:
        """Scores a new table with the rule list."""
        user, study = user_of(request, Right.ANALYSE), self.get_object()
        prediction = services.predict(user, study, **validated(forms.NewPrediction, request.data))
        return Response(forms.PredictionSerializer(prediction).data, 201)

    @extend_schema(request=forms.RuleProposal, responses={201: forms.ProposedDraft})
    @action(detail=True, methods=["post"])
    def propose(self, request: Request, pk: str) -> Response:
        """Starts the draft of a new knowledge base from the rule list."""
        user, study = user_of(request, Right.DRAFT), self.get_object()
        draft = services.propose(user, study, **validated(forms.RuleProposal, request.data))
        return Response(forms.ProposedDraft(draft).data, 201)

    @extend_schema(
        parameters=[forms.SubjectQuery], responses=forms.SubjectProfile(many=True), filters=False
    )
    @action(detail=True)
    def subjects(self, request: Request, pk: str) -> Response:
        """Each subject's posterior, with its interval."""
        from tewa.studies.tables import Rows, subjects

        query = validated(forms.SubjectQuery, request.query_params)
        rows = Rows(subjects(self._revision(query, Study.Kind.PROFILE), **query))
        return self.get_paginated_response(self.paginate_queryset(rows))

    @extend_schema(parameters=[forms.RateQuery], responses=forms.ErrorRates)
    @action(detail=True)
    def rates(self, request: Request, pk: str) -> Response:
        """False matches and false non-matches at a threshold, overall and by category."""
        from tewa.studies.profiling import rates_at

        query = validated(forms.RateQuery, request.query_params)
        threshold, rates = rates_at(
            self._revision(query, Study.Kind.PROFILE), query.get("threshold")
        )
        return Response({"threshold": threshold, "results": rates})

    @extend_schema(request=forms.ScorePairs, responses=forms.Posteriors)
    @action(detail=True, methods=["post"])
    def assess(self, request: Request, pk: str) -> Response:
        """Profiles new pairs of scores, each from the last one's posterior. Nothing is stored."""
        from tewa.studies.profiling import assess

        given = validated(forms.ScorePairs, request.data)
        return Response({"results": assess(self._revision(given, Study.Kind.PROFILE), **given)})
