"""Pages of what is not a queryset, in the same form as the other lists."""

from dataclasses import dataclass
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from tewa.site.pagination import Pages

PAGING = [OpenApiParameter("page", int), OpenApiParameter("page_size", int)]


@dataclass(frozen=True)
class Page:
    count: int
    next: str | None
    previous: str | None


class Slices(Pages):
    """`around` is a row whose page is the default."""

    def __init__(self, around: int = 0) -> None:
        self._around = around

    def get_page_number(self, request: Request, paginator: Any) -> Any:
        if self.page_query_param in request.query_params:
            return super().get_page_number(request, paginator)
        return min(self._around // paginator.per_page + 1, paginator.num_pages)

    def cut(self, count: int, request: Request) -> tuple[slice, dict[str, Any]]:
        """The rows of the page that is asked for, and the fields of its `Page`."""
        rows: Any = self.paginate_queryset(range(count), request)
        links = {"next": self.get_next_link(), "previous": self.get_previous_link()}
        return slice(rows[0], rows[-1] + 1) if rows else slice(0), {"count": count, **links}
