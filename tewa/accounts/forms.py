from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.core.exceptions import ValidationError

from tewa.accounts.models import Role
from tewa.site.errors import Conflict


def password_field(label: str, autocomplete: str = "new-password", **options: Any) -> forms.Field:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, **options)


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": "The username or the password is wrong."}


class NewPasswordForm(forms.Form):
    password = password_field(
        "New password", help_text="At least 8 characters; not all digits, and not a common one."
    )
    again = password_field("The same again")

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("password", again):
            raise ValidationError("The two passwords differ.")
        return again


class OwnPasswordForm(NewPasswordForm):
    old_password = password_field("Present password", "current-password")
    field_order = ["old_password"]


class FirstAdminForm(NewPasswordForm):
    username = UsernameField(max_length=150)
    field_order = ["username"]


class NewUserForm(FirstAdminForm):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.ANALYST)
    field_order = ["username", "role"]


class UserForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    is_active = forms.BooleanField(
        label="Active",
        required=False,
        help_text="Deactivating an account ends its sessions and revokes its tokens, for good.",
    )


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100, required=False)


@contextmanager
def errors_on(form: forms.Form) -> Iterator[None]:
    """Shows a service's objection on the form, which keeps what was typed."""
    try:
        yield
    except ValidationError as error:
        form.add_error(None, ValidationError(error.messages))
    except Conflict as error:
        form.add_error(None, str(error))
