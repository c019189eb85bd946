let%test n = 1
