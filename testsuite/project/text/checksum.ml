external crc32 : string -> int = "csvq_crc32" [@@noalloc]
external hex : string -> string = "csvq_hex"
