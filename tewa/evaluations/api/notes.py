"""Analysts' notes, each at a time and maybe on a target."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tewa.accounts.roles import Right, user_of
from tewa.evaluations import services
from tewa.evaluations.api.queries import TIME
from tewa.evaluations.models import NOTE_LENGTH, Evaluation, Note
from tewa.site.requests import Strict, validated


class NoteSerializer(serializers.ModelSerializer[Note]):
    author = serializers.CharField(source="author_name")

    class Meta:
        model = Note
        fields = ["id", "time", "track", "text", "author", "created"]


class NewNoteSerializer(Strict):
    at = serializers.CharField(help_text=TIME)
    track = serializers.CharField(default="", allow_blank=True, trim_whitespace=False)
    text = serializers.CharField(max_length=NOTE_LENGTH)


class Notes(generics.ListAPIView[Note]):
    serializer_class = NoteSerializer
    queryset = Note.objects.none()

    def get_queryset(self) -> QuerySet[Note]:
        return get_object_or_404(Evaluation.objects.only("pk"), pk=self.kwargs["pk"]).notes.all()

    @extend_schema(request=NewNoteSerializer, responses={201: NoteSerializer})
    def post(self, request: Request, pk: int) -> Response:
        user, evaluation = user_of(request, Right.ANALYSE), get_object_or_404(Evaluation, pk=pk)
        note = services.add_note(user, evaluation, **validated(NewNoteSerializer, request.data))
        return Response(NoteSerializer(note).data, 201)


class OneNote(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, note: int) -> Response:
        """Analysts remove their own notes, and admins anybody's."""
        user = user_of(request, Right.ANALYSE)
        services.remove_note(user, get_object_or_404(Note, evaluation=pk, pk=note))
        return Response(status=204)
