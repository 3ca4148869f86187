"""Refusals that the rules raise. The API sends their message; pages show it."""

from rest_framework.exceptions import APIException


class Refusal(APIException):
    status_code = 400


class Conflict(Refusal):
    status_code = 409


class TooLarge(Refusal):
    status_code = 413


class Unavailable(Refusal):
    status_code = 503
