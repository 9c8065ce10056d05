"""What gizmos, the overlay and the Hang Cable tool do, apart from events and drawing."""
