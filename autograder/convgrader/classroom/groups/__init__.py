"""Group work, for which every member gets one grade."""
