let method = "post"
