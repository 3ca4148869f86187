from django.contrib.auth import views as auth
from django.urls import include, path

from moderation.accounts import views as accounts
from moderation.comments import api as comments_api
from moderation.dashboard.views import dashboard
from moderation.learning import api as learning_api
from moderation.learning import views as learning
from moderation.queue import api as queue_api
from moderation.reviews import api as reviews_api
from moderation.reviews import disputes
from moderation.reviews import views as reviews
from moderation.scoring import api as scoring_api
from moderation.scoring import views as scoring
from moderation.uploads import api as uploads_api
from moderation.uploads import views as uploads

api = [
    path("predict/", scoring_api.Predict.as_view()),
    path("uploads/", uploads_api.Uploads.as_view()),
    path("uploads/<int:pk>/", uploads_api.UploadDetail.as_view()),
    path("comments/", comments_api.Comments.as_view()),
    path("comments/<int:pk>/", comments_api.CommentDetail.as_view()),
    path("queue/next/", queue_api.Next.as_view()),
    path("reviews/", reviews_api.Reviews.as_view()),
    path("disputes/", disputes.Disputes.as_view()),
    path("exports/semeval/", reviews_api.SemEvalExport.as_view()),
    path("runs/", learning_api.Runs.as_view()),
    path("runs/<int:pk>/", learning_api.RunDetail.as_view()),
    path("runs/<int:pk>/cancel/", learning_api.CancelRun.as_view()),
    path("models/", learning_api.ModelVersions.as_view()),
    path("models/<int:pk>/live/", learning_api.MakeLive.as_view()),
    path("models/<int:pk>/rollback/", learning_api.RollBack.as_view()),
    path("policy/", learning_api.PolicyDetail.as_view()),
]

urlpatterns = [
    path("", accounts.home, name="home"),
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("join/<uidb64>/<token>/", accounts.Join.as_view(), name="join"),
    path("people/", accounts.people, name="people"),
    path("people/<int:pk>/link/", accounts.new_link, name="new-link"),
    path("people/<int:pk>/teaching/", accounts.set_teaching, name="set-teaching"),
    path("uploads/", uploads.index, name="uploads"),
    path("uploads/sample/", uploads.sample, name="upload-sample"),
    path("uploads/<int:pk>/", uploads.detail, name="upload"),
    path("review/", reviews.workbench, name="review"),
    path("review/next/", reviews.next_card, name="review-next"),
    path("review/submit/", reviews.submit, name="review-submit"),
    path("exports/semeval/", reviews.export, name="export"),
    path("models/", learning.index, name="models"),
    path("models/retrain/", learning.retrain, name="retrain"),
    path("models/<int:pk>/live/", learning.go_live, name="go-live"),
    path("models/<int:pk>/rollback/", learning.rollback, name="rollback"),
    path("models/settings/", learning.policy, name="policy"),
    path("runs/<int:pk>/", learning.run_detail, name="run"),
    path("runs/<int:pk>/cancel/", learning.cancel, name="cancel-run"),
    path("disputes/", disputes.index, name="disputes"),
    path("disputes/<int:current>/<int:chosen>/", disputes.settle, name="settle"),
    path("dashboard/", dashboard, name="dashboard"),
    path("healthz", scoring.healthz),
    path("api/v1/", include(api)),
]
