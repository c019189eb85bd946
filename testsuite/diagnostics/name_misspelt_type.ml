let name : strnig = "mlc"
