let size (queue : int Queue.t) =
  queue.count
