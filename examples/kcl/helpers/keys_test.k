test_key_is_readable = lambda {
    assert content_key("topic", "Orders/Paid").startswith("topic-orders-paid-")
}

test_items_that_clean_up_alike_differ = lambda {
    assert content_key("topic", "a.b") != content_key("topic", "a/b")
}

test_long_items_are_cut_and_differ = lambda {
    long = "x" * 100
    assert len(content_key("topic", long)) == 45
    assert content_key("topic", long + "1") != content_key("topic", long + "2")
}
