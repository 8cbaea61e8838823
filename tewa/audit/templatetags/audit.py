from django import template
from django.db.models import Model
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def history_link(context: template.Context, target: Model) -> str:
    """A button to the object's events, for those who may read them."""
    if not context["can"]["audit"]:
        return ""
    query = {"object_type": target._meta.label_lower, "object_id": str(target.pk)}
    address = reverse("audit:list", query=query)
    return format_html('<a class="button" href="{}">History</a>', address)
