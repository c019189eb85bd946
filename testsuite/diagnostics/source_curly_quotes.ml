let s = “hello”
