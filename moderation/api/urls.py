from django.urls import path

from moderation.accounts import api as accounts
from moderation.audit import api as audit
from moderation.comments import api as comments
from moderation.dashboard import api as dashboard
from moderation.disputes.api import Disputes
from moderation.erasure.api import Erase
from moderation.exports import api as exports
from moderation.learning import api as learning
from moderation.learning.downloading import DownloadModel
from moderation.queue import api as queue
from moderation.reviews import api as reviews
from moderation.scoring import api as scoring
from moderation.team import api as team
from moderation.uploads import api as uploads
from moderation.webhooks import api as webhooks

urlpatterns = [
    path("predict/", scoring.Predict.as_view()),
    path("uploads/", uploads.Uploads.as_view()),
    path("uploads/<id:pk>/", uploads.UploadDetail.as_view()),
    path("uploads/<id:pk>/cancel/", uploads.CancelUpload.as_view()),
    path("uploads/<id:pk>/report/", uploads.Report.as_view(), name="upload-report"),
    path("sources/", comments.Sources.as_view()),
    path("comments/", comments.Comments.as_view()),
    path("comments/batch/", comments.CommentBatch.as_view()),
    path("comments/bulk/", comments.Bulk.as_view()),
    path("comments/<id:pk>/", comments.CommentDetail.as_view()),
    path("comments/<id:pk>/history/", comments.History.as_view()),
    path("comments/<id:pk>/skip/", queue.SkipComment.as_view()),
    path("comments/<id:pk>/escalate/", queue.Escalate.as_view()),
    path("comments/<id:pk>/undo/", reviews.Undo.as_view()),
    path("comments/<id:pk>/reopen/", reviews.Reopen.as_view()),
    path("erasures/", Erase.as_view()),
    path("queue/next/", queue.Next.as_view()),
    path("queue/alerts/", queue.Alerts.as_view()),
    path("reviews/", reviews.Reviews.as_view()),
    path("disputes/", Disputes.as_view()),
    path("exports/<slug:name>/", exports.Export.as_view(), name="export"),
    path("statistics/", dashboard.Statistics.as_view()),
    path("team/", team.TeamDetail.as_view()),
    path("rules/", team.Rules.as_view()),
    path("rules/preview/", team.RulePreview.as_view()),
    path("rules/<id:pk>/", team.RuleDetail.as_view()),
    path("runs/", learning.Runs.as_view()),
    path("runs/<id:pk>/", learning.RunDetail.as_view()),
    path("runs/<id:pk>/cancel/", learning.CancelRun.as_view()),
    path("models/", learning.ModelVersions.as_view()),
    path("models/<id:pk>/live/", learning.MakeLive.as_view()),
    path("models/<id:pk>/rollback/", learning.RollBack.as_view()),
    path("models/<id:pk>/download/", DownloadModel.as_view(), name="download-model"),
    path("policy/", learning.PolicyDetail.as_view()),
    path("me/", accounts.Me.as_view()),
    path("people/", accounts.People.as_view()),
    path("people/<id:pk>/", accounts.PersonDetail.as_view()),
    path("people/<id:pk>/link/", accounts.PasswordLink.as_view()),
    path("people/<id:pk>/two-factor/", accounts.TwoFactor.as_view()),
    path("tokens/", accounts.Tokens.as_view()),
    path("tokens/<id:pk>/", accounts.TokenDetail.as_view()),
    path("webhooks/", webhooks.Webhooks.as_view()),
    path("webhooks/<id:pk>/", webhooks.WebhookDetail.as_view()),
    path("webhooks/<id:pk>/deliveries/", webhooks.Deliveries.as_view()),
    path("webhooks/<id:pk>/retry/", webhooks.Retry.as_view()),
    path("audit/", audit.Events.as_view()),
]
