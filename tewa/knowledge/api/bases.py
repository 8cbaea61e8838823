"""Knowledge bases and their versions."""

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from tewa.accounts.roles import Right, user_of
from tewa.knowledge import drafts, files, versions
from tewa.knowledge.api import answers, requests
from tewa.knowledge.differences import differences
from tewa.knowledge.models import KnowledgeBase, Version
from tewa.knowledge.preview import preview
from tewa.knowledge.reading import current_versions, version_or_404
from tewa.site.requests import validated
from tewa.site.responses import FILE


@extend_schema(tags=["knowledge bases"])
class KnowledgeBases(ListModelMixin, GenericViewSet[Version]):
    """Each knowledge base, as its current version."""

    serializer_class = answers.VersionSummary
    lookup_field = "slug"
    lookup_value_converter = "slug"

    def get_queryset(self) -> QuerySet[Version]:
        return current_versions(with_retired=True)

    @extend_schema(responses=answers.VersionDetail)
    def retrieve(self, request: Request, slug: str) -> Response:
        return Response(answers.VersionDetail(version_or_404(slug)).data)

    @extend_schema(parameters=[requests.Comparing], responses=answers.ChangedCells)
    @action(detail=True)
    def compare(self, request: Request, slug: str) -> Response:
        """Any two versions, cell by cell."""
        asked = validated(requests.Comparing, request.query_params)
        before, after = (version_or_404(slug, asked[side]).document for side in ("before", "after"))
        return Response(answers.ChangedCells({"changes": differences(before, after)}).data)

    @extend_schema(request=requests.KnowledgeReason, responses=answers.VersionSummary)
    @action(detail=True, methods=["post"])
    def retire(self, request: Request, slug: str) -> Response:
        """New evaluations can no longer use it. Those that did are untouched."""
        return self._set_retired(request, slug, True)

    @extend_schema(request=requests.KnowledgeReason, responses=answers.VersionSummary)
    @action(detail=True, methods=["post"])
    def reinstate(self, request: Request, slug: str) -> Response:
        return self._set_retired(request, slug, False)

    def _set_retired(self, request: Request, slug: str, retired: bool) -> Response:
        user = user_of(request, Right.PUBLISH)
        version = version_or_404(slug)
        asked = validated(requests.KnowledgeReason, request.data)
        versions.set_retired(user, version.knowledge_base, retired, **asked)
        return Response(answers.VersionSummary(version).data)


@extend_schema(tags=["knowledge bases"])
@extend_schema_view(list=extend_schema(description="Every version, the newest first."))
class Versions(ListModelMixin, GenericViewSet[Version]):
    queryset = Version.objects.none()
    serializer_class = answers.VersionSummary
    lookup_field = "number"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Version]:
        return get_object_or_404(KnowledgeBase, slug=self.kwargs["slug"]).versions.defer("text")

    @extend_schema(responses=answers.VersionDetail)
    def retrieve(self, request: Request, slug: str, number: int) -> Response:
        return Response(answers.VersionDetail(version_or_404(slug, number)).data)

    @extend_schema(request=requests.Publishing, responses={201: answers.VersionDetail})
    def create(self, request: Request, slug: str) -> Response:
        """Publishes a document. 409 if `base_version` is no longer the current one."""
        user = user_of(request, Right.PUBLISH)
        get_object_or_404(KnowledgeBase, slug=slug)
        version = versions.publish(user, slug, **validated(requests.Publishing, request.data))
        return Response(answers.VersionDetail(version).data, 201)

    @extend_schema(
        request=requests.Restoring, responses={201: answers.VersionDetail, 202: answers.DraftDetail}
    )
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, slug: str, number: int) -> Response:
        """Publishes it again as a new version. Under the four-eyes rule, proposes that (202)."""
        user = user_of(request, Right.PUBLISH)
        old, asked = version_or_404(slug, number), validated(requests.Restoring, request.data)
        if versions.needs_another_admin(user, user.username):
            draft = drafts.propose_restoring(user, old, asked["reason"])
            return Response(answers.DraftDetail(draft).data, 202)
        return Response(answers.VersionDetail(versions.restore(user, old, **asked)).data, 201)

    @extend_schema(request=requests.Copying, responses={201: answers.DraftDetail})
    @action(detail=True, methods=["post"])
    def copy(self, request: Request, slug: str, number: int) -> Response:
        """Starts a draft of a new knowledge base from it."""
        user = user_of(request, Right.DRAFT)
        source = version_or_404(slug, number)
        draft = drafts.copy(user, source, **validated(requests.Copying, request.data))
        return Response(answers.DraftDetail(draft).data, 201)

    @extend_schema(parameters=[requests.TriedCase], responses=answers.DocumentPreview)
    @action(detail=True)
    def preview(self, request: Request, slug: str, number: int) -> Response:
        """Runs its checks, and scores and explains one case."""
        case = validated(requests.TriedCase, request.query_params)
        return Response(preview(version_or_404(slug, number).document, None, **case).as_json())

    @extend_schema(parameters=[requests.Exporting], responses=FILE)
    @action(detail=True)
    def export(self, request: Request, slug: str, number: int) -> FileResponse:
        source, asked = (
            version_or_404(slug, number),
            validated(requests.Exporting, request.query_params),
        )
        return answers.download(
            files.export(user_of(request), source, asked["format"], asked["node"])
        )
