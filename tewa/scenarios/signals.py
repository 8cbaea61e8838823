from django.dispatch import Signal

# Sent with `scenario` and `actor`, inside the transaction that gives a scenario new data.
imported = Signal()
