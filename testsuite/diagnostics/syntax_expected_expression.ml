let pair = (1, )
