let n = 12px
