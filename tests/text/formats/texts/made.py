"""Small files of each kind."""

import io
import zlib
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import temporal


def read(name, data, *arguments, **options):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    return temporal.read_file(name, *arguments, **options)


def word(*blocks):
    """Each block is a paragraph's text, or Word's XML."""
    document = docx.Document()
    for block in blocks:
        if block.startswith("<"):
            (element,) = parse_xml(f"<w:body {nsdecls('w')}>{block}</w:body>")
            document.element.body.sectPr.addprevious(element)
        else:
            document.add_paragraph(block)
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def lines(*texts, top=700):
    """An empty one leaves a gap."""
    return "".join(at(72, top - 12 * number, text) for number, text in enumerate(texts) if text)


def pdf(*pages, trailer=""):
    """Each page is its drawing commands. Pages that are alike share them."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    drawings = list(dict.fromkeys(pages))
    first_page = 3 + len(drawings)
    kids = " ".join(f"{first_page + number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
    ]
    for drawing in drawings:
        packed = zlib.compress(drawing.encode("latin-1"))
        objects.append(
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(packed), packed)
        )
    for page in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F {font}>>>>"
            f"/Contents {3 + drawings.index(page)} 0 R>>".encode()
        )
    data = b"%PDF-1.4\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    end = (
        f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF"
    )
    return data + (table + end).encode()
