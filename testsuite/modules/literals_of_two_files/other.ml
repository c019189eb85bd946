let name = "shared"
