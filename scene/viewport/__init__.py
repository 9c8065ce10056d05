"""The logic and the drawing behind the handles, the overlay and the Hang Cable tool."""
