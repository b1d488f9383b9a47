"""Fails unless one Mach-O slice has an ad hoc signature whose hashes are those of its pages."""

import hashlib
import struct
import sys
from pathlib import Path

LC_CODE_SIGNATURE = 0x1D
SUPER_BLOB, CODE_DIRECTORY = 0xFADE0CC0, 0xFADE0C02
AD_HOC = 2
HASHES = {1: hashlib.sha1, 2: hashlib.sha256}


def signature_offset(file):
    (count,), at = struct.unpack_from("<I", file, 16), 32
    for _ in range(count):
        command, size, offset = struct.unpack_from("<3I", file, at)
        if command == LC_CODE_SIGNATURE:
            return offset
        at += size
    sys.exit("there is no signature")


def check(file):
    start = signature_offset(file)
    magic, _, _, _, first = struct.unpack_from(">5I", file, start)
    directory = file[start + first :]
    kind, _, _, flags, at, _, _, pages, limit, size, method, _, page_bits = struct.unpack_from(
        ">9I4B", directory
    )
    if (magic, kind) != (SUPER_BLOB, CODE_DIRECTORY) or not flags & AD_HOC or limit != start:
        sys.exit("the signature is not an ad hoc one of the whole file")
    signed, page = file[:limit], 1 << page_bits
    hashes = (HASHES[method](signed[i : i + page]).digest() for i in range(0, limit, page))
    if b"".join(hashes) != directory[at : at + pages * size]:
        sys.exit("the file has changed since it was signed")


check(Path(sys.argv[1]).read_bytes())
