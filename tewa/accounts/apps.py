from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "tewa.accounts"

    def ready(self) -> None:
        import_module("tewa.accounts.sign_ins")
