"""What makes the apps one installation: settings, URLs, stored files and its commands."""
