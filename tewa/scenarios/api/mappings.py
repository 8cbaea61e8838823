from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from tewa.accounts.roles import Right, user_of
from tewa.scenarios.models import NAME_LENGTH, Mapping
from tewa.scenarios.services import reading
from tewa.site.requests import validated


class MappingSerializer(serializers.ModelSerializer[Mapping]):
    name = serializers.CharField(max_length=NAME_LENGTH)
    answers = serializers.DictField(child=serializers.CharField(), help_text="Option → answer.")
    columns = serializers.ListField(child=serializers.CharField(), default=list)

    class Meta:
        model = Mapping
        fields = ["id", "name", "answers", "columns"]


class Mappings(viewsets.ReadOnlyModelViewSet[Mapping]):
    """Saved answers about a layout of file. Pass one's id as `mapping` when uploading."""

    queryset = Mapping.objects.all()
    serializer_class = MappingSerializer
    lookup_value_converter = "int"

    @extend_schema(request={"application/json": MappingSerializer})
    def create(self, request: Request) -> Response:
        """Replaces a mapping of the same name."""
        user = user_of(request, Right.ANALYSE)
        mapping = reading.save_mapping(user, **validated(MappingSerializer, request.data))
        return Response(MappingSerializer(mapping).data, status.HTTP_201_CREATED)

    def destroy(self, request: Request, pk: int) -> Response:
        reading.delete_mapping(user_of(request, Right.ANALYSE), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
