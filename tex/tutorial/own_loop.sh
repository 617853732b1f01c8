../../examples/own_loop
