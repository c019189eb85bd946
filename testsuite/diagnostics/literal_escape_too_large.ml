let s = "a\300b"
