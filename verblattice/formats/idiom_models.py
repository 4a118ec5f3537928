"""Getting an encoder's files: from a folder that the user names, or from Hugging Face."""

import logging
from functools import lru_cache, partial
from pathlib import Path

from verblattice.errors import VerblatticeError
from verblattice.idioms.encoded import Encoded
from verblattice.idioms.models import (
    ENGLISH,
    HOW_TO_INSTALL,
    MULTILINGUAL,
    Model,
    is_installed,
    model_for,
)

logger = logging.getLogger(__name__)

FILES = ["config.json", "tokenizer.json", "model.safetensors"]


@lru_cache(maxsize=2)
def load(language: str | None, folder: Path | None = None) -> Encoded:
    if not is_installed():
        raise VerblatticeError(f"the encoder needs an extra: {HOW_TO_INSTALL}")
    model = model_for(language)
    return Encoded(_model_in(folder, model), folder) if folder else Encoded(model, fetched(model))


def fetched(model: Model) -> Path:
    """Its folder in Hugging Face's cache. The network is asked only if a file is not there."""
    import huggingface_hub

    def folder(is_local: bool) -> Path:
        download = partial(
            huggingface_hub.hf_hub_download,
            model.repository,
            revision=model.revision,
            local_files_only=is_local,
        )
        return Path([download(name) for name in FILES][-1]).parent

    try:
        return folder(is_local=True)
    except OSError:
        logger.warning("Fetching %s from Hugging Face. This happens once.", model.repository)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return folder(is_local=False)
    except Exception as error:  # Its HTTP library's errors have no common base with its own.
        raise VerblatticeError(
            f"cannot fetch {model.repository} ({type(error).__name__}). Copy its "
            f"{', '.join(FILES)} to a folder and give that as --encoder, "
            "or use --method counts"
        ) from None


def _model_in(folder: Path, wanted: Model) -> Model:
    """The fitted weights are of no use on any other encoder."""
    from safetensors import SafetensorError

    from verblattice.idioms.encoder import fingerprint

    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise VerblatticeError(
            f"{folder} lacks {', '.join(missing)}. Copy those of {wanted.repository} there"
        )
    try:
        found = fingerprint(folder)
    except SafetensorError as error:
        raise VerblatticeError(
            f"cannot read {folder / FILES[-1]} ({error}). Copy it again"
        ) from None
    for model in (ENGLISH, MULTILINGUAL) if wanted is ENGLISH else (wanted,):
        if model.fitted().fingerprint == found:
            return model
    raise VerblatticeError(
        f"{folder} holds another model than {wanted.repository}, which this language needs"
    )
