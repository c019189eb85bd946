external limit : int = "limit"
