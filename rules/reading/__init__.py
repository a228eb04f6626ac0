"""What a message says: its words, and the orders and products that it names.

"Folded" text, here and in `items`, has been through `text.plain`: lower case, no apostrophes, slips put right.
"""
