from allauth.account import views as allauth
from django.conf import settings
from django.contrib.auth import views as auth
from django.urls import include, path, register_converter

from moderation.accounts import admin_views as admins
from moderation.accounts import views as accounts
from moderation.api import errors, schema
from moderation.api.inputs import IdConverter
from moderation.audit import views as audit
from moderation.comments import views as comments
from moderation.dashboard.views import dashboard
from moderation.disputes import views as disputes
from moderation.erasure.views import erase
from moderation.learning import views as learning
from moderation.operations import views as operations
from moderation.perspective import api as perspective
from moderation.reviews import views as reviews
from moderation.scoring import views as scoring
from moderation.team import views as team
from moderation.uploads import views as uploads
from moderation.webhooks import views as webhooks

register_converter(IdConverter, "id")
handler404 = errors.not_found
handler500 = errors.server_error

urlpatterns = [
    path("", accounts.home, name="home"),
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path("sign-in/", accounts.SignIn.as_view(), name="account_login"),
    path("sign-out/", auth.LogoutView.as_view(), name="account_logout"),
    path("join/<uidb64>/<token>/", accounts.Join.as_view(), name="join"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("confirm/", allauth.reauthenticate, name="account_reauthenticate"),
    path("two-factor/", include("allauth.mfa.urls")),
    path("preferences/", accounts.preferences, name="preferences"),
    path("people/", admins.people, name="people"),
    path("people/<id:pk>/", admins.change, name="change-person"),
    path("people/<id:pk>/link/", admins.new_link, name="new-link"),
    path("tokens/", admins.tokens, name="tokens"),
    path("tokens/<id:pk>/revoke/", admins.revoke, name="revoke-token"),
    path("webhooks/", webhooks.index, name="webhooks"),
    path("webhooks/<id:pk>/", webhooks.detail, name="webhook"),
    path("audit/", audit.index, name="audit"),
    path("team/", team.settings, name="team"),
    path("rules/", team.rules, name="rules"),
    path("rules/<id:pk>/", team.change_rule, name="change-rule"),
    path("uploads/", uploads.index, name="uploads"),
    path("uploads/sample/", uploads.sample, name="upload-sample"),
    path("uploads/<id:pk>/", uploads.detail, name="upload"),
    path("uploads/<id:pk>/delete/", uploads.delete, name="delete-upload"),
    path("review/", reviews.workbench, name="review"),
    path("review/hand/", reviews.hand, name="review-hand"),
    path("review/alerts/", reviews.alerts, name="alerts"),
    path("comments/", comments.index, name="comments"),
    path("comments/count/", comments.count, name="count"),
    path("comments/bulk/", comments.bulk, name="bulk"),
    path("comments/<id:pk>/", comments.detail, name="comment"),
    path("comments/<id:pk>/take/", comments.take, name="take"),
    path("comments/<id:pk>/erase/", erase, name="erase"),
    path("models/", learning.index, name="models"),
    path("models/retrain/", learning.retrain, name="retrain"),
    path("models/<id:pk>/live/", learning.go_live, name="go-live"),
    path("models/<id:pk>/rollback/", learning.rollback, name="rollback"),
    path("models/settings/", learning.policy, name="policy"),
    path("runs/<id:pk>/", learning.run_detail, name="run"),
    path("runs/<id:pk>/cancel/", learning.cancel, name="cancel-run"),
    path("disputes/", disputes.index, name="disputes"),
    path("disputes/<id:current>/<id:chosen>/", disputes.settle, name="settle"),
    path("dashboard/", dashboard, name="dashboard"),
    path("status/", operations.index, name="status"),
    path("metrics", operations.Metrics.as_view()),
    path("healthz", scoring.healthz),
    path("api/v1/", include("moderation.api.urls")),
    path("api/schema/", schema.schema, name="api-schema"),
    path("api/docs/", schema.docs, name="api-docs"),
    path("$discovery/rest", perspective.discovery),
    path("v1alpha1/comments:analyze", perspective.Analyze.as_view()),
    path("v1alpha1/comments:suggestscore", perspective.SuggestScore.as_view()),
]
if settings.SINGLE_SIGN_ON:
    urlpatterns.append(path("", include("allauth.socialaccount.providers.openid_connect.urls")))
