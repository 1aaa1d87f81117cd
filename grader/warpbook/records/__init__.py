"""What Python and the C++ harness send each other. harness/protocol has the same records."""
