import hashlib
from contextlib import suppress

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse


class Role(models.TextChoices):
    VIEWER = "viewer"
    AUDITOR = "auditor"
    ANALYST = "analyst"
    ADMIN = "admin"


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        """In any letter case, since no two accounts differ only in that."""
        typed = Lower(models.Value(User.normalize_username(username or "")))
        return self.alias(lower=Lower("username")).get(lower=typed)

    def named(self, username: str) -> "User | None":
        with suppress(User.DoesNotExist):
            return self.get_by_natural_key(username)
        return None


class User(AbstractBaseUser):
    """Deactivated, never deleted, so that what they made keeps its author."""

    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    role = models.CharField(max_length=10, choices=Role)
    is_active = models.BooleanField("active", default=True)
    created = models.DateTimeField(auto_now_add=True)

    objects = Users()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_username_in_any_case",
                violation_error_message="That username is taken.",
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("accounts:detail", args=[self.pk])

    @property
    def account(self) -> "User":
        """What to put in a foreign key to an actor; None for the system."""
        return self


class Token(models.Model):
    """Only its hash is kept. A key is random and long, so a fast hash is enough."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    prefix = models.CharField(max_length=8)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.name or 'token'} ({self.prefix}…)"

    @staticmethod
    def digest_of(key: str) -> str:
        return hashlib.sha256(key.encode()).hexdigest()
