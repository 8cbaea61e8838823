from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tewa.accounts.roles import Right, user_of
from tewa.jobs import services
from tewa.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    started_by = serializers.CharField(source="actor_name", read_only=True)

    class Meta:
        model = Job
        fields = [
            "id",
            "kind",
            "title",
            "started_by",
            "status",
            "progress",
            "stage",
            "attempts",
            "error",
            "created",
            "finished",
        ]


class Jobs(viewsets.ReadOnlyModelViewSet[Job]):
    """Background work. Anybody signed in may follow a job; the list is for admins."""

    queryset = Job.objects.filter(parent=None).defer("payload", "result", "question")
    serializer_class = JobSerializer
    filterset_fields = ["status", "kind"]
    lookup_value_converter = "int"

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        user_of(request, Right.MANAGE)
        return super().list(request)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Analysts may cancel their own jobs, and admins anybody's."""
        user = user_of(request, Right.ANALYSE)
        job = self.get_object()
        services.cancel(user, job)
        return Response(JobSerializer(job).data)


router = routers.SimpleRouter(use_regex_path=False)
router.register("jobs", Jobs)
urlpatterns = router.urls
