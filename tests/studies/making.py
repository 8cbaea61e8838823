from django.core.files.uploadedfile import SimpleUploadedFile

LABEL = {"label": "verdict", "positive": "hostile"}


def upload(content, name="rows.csv"):
    text = content if isinstance(content, str) else content.write_csv()
    return SimpleUploadedFile(name, text.encode())
