import os

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage


def test_a_saved_file_is_flushed_whole_with_the_folders_that_name_it(
    settings, tmp_path, monkeypatch
):
    settings.MEDIA_ROOT, flushed = tmp_path, []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor)))
    file = tmp_path / default_storage.save("uploads/one", ContentFile(b"Whole"))
    assert [each.st_ino for each in flushed] == [
        path.stat().st_ino for path in (file, file.parent, tmp_path)
    ]
    assert flushed[0].st_size == 5
