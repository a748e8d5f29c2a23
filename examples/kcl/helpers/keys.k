import crypto
import regex

# The hash keeps apart items that clean up alike, such as "a.b" and "a/b".
content_key = lambda prefix: str, item: str -> str {
    readable = regex.replace(item.lower(), "[^a-z0-9]+", "-")
    "${prefix}-${readable[:30]}-${crypto.sha256(item)[:8]}"
}
