"""Drafts, their review, and their trials on scenarios."""

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from tewa.accounts.roles import Right, user_of
from tewa.knowledge import drafts, files, trials
from tewa.knowledge.api import answers, requests
from tewa.knowledge.differences import differences
from tewa.knowledge.models import Draft, Trial
from tewa.knowledge.preview import preview
from tewa.knowledge.reading import all_drafts
from tewa.knowledge.validation import as_typed, converted
from tewa.site.requests import validated
from tewa.site.responses import FILE


def _shown(draft: Draft, status: int = 200) -> Response:
    return Response(answers.DraftDetail(draft).data, status)


@extend_schema(tags=["knowledge drafts"])
class Drafts(ListModelMixin, GenericViewSet[Draft]):
    """Only its author changes a draft. A call whose `revision` is not the latest gets 409."""

    queryset = all_drafts()
    serializer_class = answers.DraftSummary
    filterset_fields = ["slug", "state", "author"]
    lookup_value_converter = "int"

    @extend_schema(responses=answers.DraftDetail)
    def retrieve(self, request: Request, pk: int) -> Response:
        return _shown(self.get_object())

    @extend_schema(request=requests.Drafting, responses={201: answers.DraftDetail})
    def create(self, request: Request) -> Response:
        user = user_of(request, Right.DRAFT)
        asked = validated(requests.Drafting, request.data)
        if asked["knowledge_base"]:
            return _shown(drafts.start(user, **asked), 201)
        return _shown(drafts.start_new(user, asked["document"]), 201)

    @extend_schema(request=requests.ModelImport, responses={201: answers.DraftDetail})
    @action(
        detail=False,
        methods=["post"],
        url_path="import",
        url_name="import",
        parser_classes=[MultiPartParser],
    )
    def import_file(self, request: Request) -> Response:
        """Starts a draft from a JSON, BIF, XDSL, XMLBIF, NET or FIS file."""
        user = user_of(request, Right.DRAFT)
        asked = validated(requests.ModelImport, request.data)
        upload, into = asked.pop("file"), asked.pop("knowledge_base")
        return _shown(files.import_file(user, upload, into, **asked), 201)

    @extend_schema(request=requests.Saving, responses=answers.DraftDetail)
    def update(self, request: Request, pk: int) -> Response:
        """Saves the document as it is, valid or not. A proposal becomes an open draft again."""
        user, draft = user_of(request, Right.DRAFT), self.get_object()
        drafts.save(user, draft, **validated(requests.Saving, request.data))
        return _shown(draft)

    def destroy(self, request: Request, pk: int) -> Response:
        """Discards it. It stays readable."""
        drafts.discard(user_of(request, Right.DRAFT), self.get_object())
        return Response(status=204)

    @extend_schema(parameters=[requests.TriedCase], responses=answers.DocumentPreview)
    @action(detail=True)
    def preview(self, request: Request, pk: int) -> Response:
        """Validates the saved document, runs its checks, and scores and explains one case."""
        draft, case = self.get_object(), validated(requests.TriedCase, request.query_params)
        return Response(preview(draft.document, draft.base, **case).as_json())

    @extend_schema(request=requests.Trying, responses=answers.DocumentPreview)
    @preview.mapping.post
    def preview_unsaved(self, request: Request, pk: int) -> Response:
        """The same for a document that has not been saved. Nothing is stored."""
        user_of(request, Right.DRAFT)
        draft, asked = self.get_object(), validated(requests.Trying, request.data)
        document = as_typed(asked.pop("document"), draft.slug)
        return Response(preview(document, draft.base, **asked).as_json())

    @extend_schema(request=requests.Converting, responses=answers.Converted)
    @action(detail=True, methods=["post"])
    def convert(self, request: Request, pk: int) -> Response:
        """A document in another form that its method knows, such as `fuzzy`. Nothing is stored."""
        user_of(request, Right.DRAFT)
        draft, asked = self.get_object(), validated(requests.Converting, request.data)
        document = as_typed(asked["document"], draft.slug)
        return Response({"document": converted(document, asked["to"])})

    @extend_schema(responses=answers.DraftChanges)
    @action(detail=True)
    def changes(self, request: Request, pk: int) -> Response:
        """What it changes in its base, and where that clashes with versions published since."""
        draft = self.get_object()
        found = {
            "changes": differences(draft.base.document, draft.document) if draft.base else [],
            "clashes": drafts.clashes(draft) if draft.is_stale else [],
        }
        return Response(answers.DraftChanges(found).data)

    @extend_schema(request=requests.Merging, responses=answers.DraftDetail)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: int) -> Response:
        """Carries its changes over to the current version. `choices` settles clashes by name."""
        user, draft = user_of(request, Right.DRAFT), self.get_object()
        drafts.bring_up_to_date(user, draft, **validated(requests.Merging, request.data))
        return _shown(draft)

    @extend_schema(request=requests.Verdict, responses=answers.DraftDetail)
    @action(detail=True, methods=["post"])
    def propose(self, request: Request, pk: int) -> Response:
        user, draft = user_of(request, Right.DRAFT), self.get_object()
        drafts.propose(user, draft, **validated(requests.Verdict, request.data))
        return _shown(draft)

    @extend_schema(request=requests.Approval, responses={201: answers.VersionDetail})
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: int) -> Response:
        user, draft = user_of(request, Right.PUBLISH), self.get_object()
        version = drafts.publish(user, draft, **validated(requests.Approval, request.data))
        return Response(answers.VersionDetail(version).data, 201)

    @extend_schema(request=requests.Verdict, responses=answers.DraftDetail)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, pk: int) -> Response:
        user, draft = user_of(request, Right.PUBLISH), self.get_object()
        drafts.reject(user, draft, **validated(requests.Verdict, request.data))
        return _shown(draft)

    @extend_schema(request=requests.Copying, responses={201: answers.DraftDetail})
    @action(detail=True, methods=["post"])
    def copy(self, request: Request, pk: int) -> Response:
        """Starts a draft of a new knowledge base from it."""
        user, draft = user_of(request, Right.DRAFT), self.get_object()
        return _shown(drafts.copy(user, draft, **validated(requests.Copying, request.data)), 201)

    @extend_schema(request=requests.Forking, responses={201: answers.DraftDetail})
    @action(detail=True, methods=["post"])
    def fork(self, request: Request, pk: int) -> Response:
        """Starts a draft of your own from the same base, with its document or the one given."""
        user, draft = user_of(request, Right.DRAFT), self.get_object()
        return _shown(drafts.fork(user, draft, **validated(requests.Forking, request.data)), 201)

    @extend_schema(request=requests.TableImport, responses=answers.DraftDetail)
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def table(self, request: Request, pk: int) -> Response:
        """Replaces one node's table by that in a CSV file."""
        user, draft = user_of(request, Right.DRAFT), self.get_object()
        asked = validated(requests.TableImport, request.data)
        files.import_table(user, draft, asked["revision"], asked["node"], asked["file"])
        return _shown(draft)

    @extend_schema(parameters=[requests.Exporting], responses=FILE)
    @action(detail=True)
    def export(self, request: Request, pk: int) -> FileResponse:
        draft, asked = self.get_object(), validated(requests.Exporting, request.query_params)
        return answers.download(
            files.export(user_of(request), draft, asked["format"], asked["node"])
        )

    @extend_schema(request=requests.TryingOnScenario, responses={201: answers.TrialDetail})
    @action(detail=True, methods=["post"])
    def trials(self, request: Request, pk: int) -> Response:
        """Starts a job that scores a scenario with the draft and with the current version."""
        user, draft = user_of(request, Right.DRAFT), self.get_object()
        trial = trials.start(user, draft, **validated(requests.TryingOnScenario, request.data))
        return Response(answers.TrialDetail(trial).data, 201)


@extend_schema(tags=["knowledge drafts"])
class Trials(RetrieveModelMixin, GenericViewSet[Trial]):
    """`result` has the targets that change rank or move, and the curves that move most."""

    queryset = Trial.objects.defer("text")
    serializer_class = answers.TrialDetail
    lookup_value_converter = "int"
