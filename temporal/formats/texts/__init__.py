"""The files that people keep, each as the text that a reader sees and the day it was written.

    .md    markdown.py --HTML--+
    .html  web.py ------HTML---+
    .docx  word.py -----HTML---+--> layout.py --> text
    .eml   mail.py -----HTML---+        and threads.py, for the messages that it quotes
    .pdf   pdf_lines.py --lines--> pdf.py --> text

`files.py` chooses the reader, and imports no other.
"""
