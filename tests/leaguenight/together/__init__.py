"""Where two features meet, which is where most faults lie."""
