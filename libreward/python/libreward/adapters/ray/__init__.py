"""For Ray Serve and Ray Data. Ray does all the scheduling."""
