"""What the API's requests have in common."""

from difflib import get_close_matches
from typing import Any, ClassVar

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView


class Strict(serializers.Serializer[Any]):
    """Refuses a misspelt field, which would otherwise leave its default in force unnoticed."""

    ignored: ClassVar[tuple[str, ...]] = ()

    def to_internal_value(self, data: Any) -> Any:
        known = {*self.fields, *self.ignored, "csrfmiddlewaretoken"}
        # A form gives the entries of a mapping as FIELD.KEY.
        mappings = tuple(
            f"{name}." for name, kind in self.fields.items() if type(kind) is serializers.DictField
        )
        names = data.keys() - known if isinstance(data, dict) else ()
        if unknown := sorted(name for name in names if not name.startswith(mappings))[:10]:
            raise serializers.ValidationError({name: [self._refusal(name)] for name in unknown})
        return super().to_internal_value(data)

    def _refusal(self, name: str) -> str:
        close = get_close_matches(name, list(self.fields), 1)
        return "There is no such field." + "".join(f" Did you mean {each}?" for each in close)


class Choice(serializers.ChoiceField):
    """Of lower-case words. It takes any letter case, and a refusal names the choices."""

    def to_internal_value(self, data: Any) -> Any:
        word = str(data).strip().lower()
        if word not in self.choices:
            raise serializers.ValidationError(f"“{data}” is not one of {', '.join(self.choices)}.")
        return word


class FileView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may ask for the file's own type, though errors still come as JSON."""
        return super().perform_content_negotiation(request, force=True)


def validated(kind: type[serializers.Serializer[Any]], data: Any, **options: Any) -> dict[str, Any]:
    serializer = kind(data=data, **options)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
