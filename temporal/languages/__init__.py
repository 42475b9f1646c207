"""What is known of a language: its tokens, sentences, stems and word lists."""
